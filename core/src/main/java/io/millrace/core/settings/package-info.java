/** The one table of {@code millrace.*} settings. */
package io.millrace.core.settings;
