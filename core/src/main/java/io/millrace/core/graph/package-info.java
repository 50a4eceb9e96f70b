/** What a client submits: a job, its stages and the edges between them. All immutable. */
package io.millrace.core.graph;
