/** Orders of serialized keys, in the forms that sorting and merging need. */
package io.millrace.tasktracker.order;
