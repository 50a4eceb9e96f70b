/** JSON Lines. Jackson reads and writes the tokens, and a tree of bindings gives them types. */
package io.millrace.dataflow.internal.json;
