package io.millrace.peers.flink;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** A file of lines for each task. The names that Flink's FileSink gives lose the tasks' order. */
record PartFileSink(String directory) implements Sink<String> {
  @Override
  public SinkWriter<String> createWriter(WriterInitContext task) throws IOException {
    String name = "part-%05d".formatted(task.getTaskInfo().getIndexOfThisSubtask());
    Writer out = Files.newBufferedWriter(Path.of(directory, name));
    return new SinkWriter<>() {
      @Override
      public void write(String line, SinkWriter.Context context) throws IOException {
        out.write(line);
        out.write('\n');
      }

      @Override
      public void flush(boolean endOfInput) throws IOException {
        out.flush();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }
}
