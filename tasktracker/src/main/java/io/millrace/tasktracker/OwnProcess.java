package io.millrace.tasktracker;

import io.millrace.core.tracker.Report;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * What a tasktracker knows of a process that it has to itself and to one job.
 *
 * @param resources where {@link LocalResources} has fetched the job's files
 * @param workingDirectory the process's own, which each attempt finds clean
 * @param flatClassPath whether the job's classes need no slot loader
 * @param onStuck ends the process, since an attempt with this report does not stop
 */
public record OwnProcess(
    Path resources, Path workingDirectory, boolean flatClassPath, Consumer<Report.Ended> onStuck) {}
