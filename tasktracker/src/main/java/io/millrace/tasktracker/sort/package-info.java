/**
 * Sorting and merging of records within a memory budget. Everything here is stable: records with
 * equal keys stay in the order in which they came.
 */
package io.millrace.tasktracker.sort;
