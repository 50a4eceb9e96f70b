/** Programs to copy. {@code bin/millrace example NAME} runs one. */
package io.millrace.examples;
