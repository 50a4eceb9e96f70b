/** The inside of the dataflow API. Nothing here or below is for users' programs. */
package io.millrace.dataflow.internal;
