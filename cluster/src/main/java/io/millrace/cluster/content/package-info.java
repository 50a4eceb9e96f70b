/**
 * Moves a driver's jars, directories and cache files to tasktrackers by way of the jobtracker. Each
 * is known by the SHA-256 of its bytes, so it travels once however many jobs use it.
 */
package io.millrace.cluster.content;
