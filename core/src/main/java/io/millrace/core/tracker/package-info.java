/** How clients, the jobtracker and tasktrackers talk, whatever carries their messages. */
package io.millrace.core.tracker;
