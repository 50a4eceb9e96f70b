/** Local directories that belong to one user, and to one process at a time. */
package io.millrace.core.local;
