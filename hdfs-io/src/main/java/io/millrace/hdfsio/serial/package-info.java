/** Objects to bytes and back, exactly as Hadoop's serializations do it. */
package io.millrace.hdfsio.serial;
