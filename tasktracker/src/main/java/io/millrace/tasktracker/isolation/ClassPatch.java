package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.ClassFile.Member;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.io.DataOutputBuffer;

/**
 * Connects a job's class to {@link TaskHooks}. No member is added and no instruction moves, so
 * reflection, {@code serialVersionUID} and line numbers stay as they were.
 */
final class ClassPatch {
  private static final String HOOKS = TaskHooks.class.getName().replace('.', '/');
  private static final NameList STATIC_OWNERS =
      new NameList("java/lang/System org/apache/hadoop/fs/FileUtil");
  private static final NameList REDIRECTED =
      new NameList(
          """
          java/lang/System.exit( java/lang/Runtime.exit( java/lang/Runtime.halt(
          java/lang/Runtime.addShutdownHook( java/lang/Runtime.removeShutdownHook(
          """);

  /** The calls through which Streaming finds, starts and feeds its commands. */
  private static final NameList REDIRECTED_IN_STREAMING =
      new NameList(
          """
          java/io/File.getAbsoluteFile( java/lang/ProcessBuilder.start(
          org/apache/hadoop/streaming/PipeMapRed.getClientOutput(
          org/apache/hadoop/fs/FileUtil.chmod(Ljava/lang/String;Ljava/lang/String;)
          """);

  private static final NameList THREAD_SOURCES =
      new NameList(
          """
          java/lang/Thread.start java/lang/Thread.<init> java/util/Timer.
          java/util/concurrent/Executor java/util/concurrent/ThreadPool
          java/util/concurrent/Scheduled java/util/concurrent/ForkJoin
          """);
  private static final int MAX_U2 = 0xFFFF;
  private static final int ROOM_FOR_HOOKS = 64;
  private static final int NOP = 0;
  private static final int ATHROW = 191;
  private static final int REF_INVOKE_STATIC = 6;
  private static final int FULL_FRAME = 255;
  private static final int OBJECT_TYPE = 7;

  /**
   * A class ready to be defined.
   *
   * @param watched false if it has a static initializer whose end cannot be observed
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and not worth a copy for each loader.
  record Patched(byte[] bytes, boolean watched, boolean startsThreads) {}

  private final ClassFile file;
  private final ConstantPool pool;
  private final ByteBuffer copy;
  private final DataOutputBuffer constants = new DataOutputBuffer();
  private int constantCount;

  private ClassPatch(ClassFile file) {
    this.file = file;
    this.pool = file.pool;
    this.copy = ByteBuffer.wrap(file.bytes.clone());
    this.constantCount = pool.count();
  }

  static Patched apply(ClassFile file) {
    try {
      return new ClassPatch(file).patch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (IndexOutOfBoundsException e) {
      throw new ClassFormatError(file.javaName() + " is not a valid class file: " + e);
    }
  }

  private Patched patch() throws IOException {
    boolean startsThreads = false;
    boolean streaming =
        file.name.equals(StreamingCommands.STARTER) || file.name.equals(StreamingCommands.FEEDER);
    for (int i = 1; i < pool.count(); i++) {
      if (pool.tag(i) == ConstantPool.METHOD
          && (streaming || pool.memberOwner(i).startsWith("java/"))) {
        String method = pool.memberOwner(i) + "." + pool.memberName(i) + pool.memberDescriptor(i);
        startsThreads |= THREAD_SOURCES.matches(method);
        if (REDIRECTED.matches(method) || (streaming && REDIRECTED_IN_STREAMING.matches(method))) {
          redirect(i);
        }
      }
    }
    Member initializer = file.member(ClassFile.INITIALIZER);
    boolean watched = initializer == null;
    int cutFrom = copy.limit();
    int cutTo = cutFrom;
    DataOutputBuffer code = new DataOutputBuffer();
    if (initializer != null && canWatch(initializer.body)) {
      watched = true;
      cutFrom = initializer.body - 4;
      cutTo = initializer.body + pool.u4(cutFrom);
      writeWatchedCode(initializer.body, cutTo, code);
    }
    if (constantCount == pool.count()) {
      return new Patched(file.bytes, watched, startsThreads);
    }
    if (constantCount > MAX_U2) {
      throw new ClassFormatError(
          file.javaName()
              + " has too many constants to run in a thread; set millrace.isolation=process");
    }
    copy.putChar(ConstantPool.COUNT_OFFSET, (char) constantCount);
    ByteBuffer out =
        ByteBuffer.allocate(
            copy.limit() + constants.getLength() + code.getLength() - (cutTo - cutFrom));
    out.put(copy.array(), 0, pool.end()).put(constants.getData(), 0, constants.getLength());
    out.put(copy.array(), pool.end(), cutFrom - pool.end())
        .put(code.getData(), 0, code.getLength());
    out.put(copy.array(), cutTo, copy.limit() - cutTo);
    return new Patched(out.array(), watched, startsThreads);
  }

  /** Points a method constant at the hook of that name, which takes any receiver as an argument. */
  private void redirect(int method) throws IOException {
    copy.putChar(pool.offset(method), (char) named(ConstantPool.CLASS, HOOKS));
    String owner = pool.memberOwner(method);
    if (STATIC_OWNERS.matches(owner)) {
      return;
    }
    String receiver = owner.startsWith("java/") ? owner : "java/lang/Object";
    String descriptor = "(L" + receiver + ";" + pool.memberDescriptor(method).substring(1);
    copy.putChar(pool.offset(method) + 2, (char) nameAndType(pool.memberName(method), descriptor));
    for (int i = 1; i < pool.count(); i++) {
      if (pool.tag(i) == ConstantPool.METHOD_HANDLE && pool.u2(pool.offset(i) + 1) == method) {
        copy.put(pool.offset(i), (byte) REF_INVOKE_STATIC);
      }
    }
    for (Member caller : file.methods()) {
      if (caller.body != 0) {
        for (int at : new CodeReader(file).instructions(caller.body)) {
          if (pool.u1(at) == CodeReader.INVOKEVIRTUAL && pool.u2(at + 1) == method) {
            copy.put(at, (byte) CodeReader.INVOKESTATIC);
          }
        }
      }
    }
  }

  /** Whether there is room, and the only return is the last instruction, as compilers write it. */
  private boolean canWatch(int code) {
    if (code == 0 || Math.max(pool.u4(code + 4), constantCount) > MAX_U2 - ROOM_FOR_HOOKS) {
      return false;
    }
    List<Integer> instructions = new CodeReader(file).instructions(code);
    for (int i = 0; i < instructions.size(); i++) {
      if (pool.u1(instructions.get(i)) == CodeReader.RETURN) {
        return i == instructions.size() - 1;
      }
    }
    return false;
  }

  /** Writes the initializer's Code attribute with a hook at its end and one in a last handler. */
  private void writeWatchedCode(int code, int end, DataOutputBuffer out) throws IOException {
    byte[] bytes = copy.array();
    int length = pool.u4(code + 4);
    int handlers = code + 8 + length;
    int attributes = handlers + 2 + 8 * pool.u2(handlers);

    DataOutputBuffer tail = new DataOutputBuffer();
    writeHookCall("initialized", CodeReader.RETURN, tail);
    int handler = length + tail.getLength();
    writeHookCall("initializerFailed", ATHROW, tail);

    out.writeInt(0);
    out.writeShort(pool.u2(code) + 2);
    out.writeShort(pool.u2(code + 2));
    out.writeInt(length + tail.getLength());
    out.write(bytes, code + 8, length - 1);
    out.write(NOP); // In place of the return, so that offsets in debug tables stay valid.
    out.write(tail.getData(), 0, tail.getLength());

    out.writeShort(pool.u2(handlers) + 1);
    out.write(bytes, handlers + 2, attributes - handlers - 2);
    out.writeShort(0);
    out.writeShort(handler);
    out.writeShort(handler);
    out.writeShort(0);

    int frames = file.findAttribute(attributes, "StackMapTable");
    int framesFrom = frames == 0 ? end : frames - 6;
    int framesTo = frames == 0 ? end : frames + pool.u4(frames - 4);
    out.writeShort(pool.u2(attributes) + (frames == 0 ? 1 : 0));
    out.write(bytes, attributes + 2, framesFrom - attributes - 2);
    out.write(bytes, framesTo, end - framesTo);
    writeFrames(frames, handler, out);
    ByteBuffer.wrap(out.getData()).putInt(0, out.getLength() - 4);
  }

  /**
   * Goes through {@code Class.forName}, since classes from before Java 5 have no class literals.
   */
  private void writeHookCall(String hook, int lastOpcode, DataOutputBuffer out) throws IOException {
    out.write(CodeReader.LDC_W);
    out.writeShort(named(ConstantPool.STRING, file.javaName()));
    out.write(CodeReader.INVOKESTATIC);
    out.writeShort(method("java/lang/Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;"));
    out.write(CodeReader.INVOKESTATIC);
    out.writeShort(method(HOOKS, hook, "(Ljava/lang/Class;)V"));
    out.write(lastOpcode);
  }

  /** Writes the StackMapTable at {@code frames}, if any, with one more frame for the handler. */
  private void writeFrames(int frames, int handler, DataOutputBuffer out) throws IOException {
    int oldLength = frames == 0 ? 0 : pool.u4(frames - 4) - 2;
    out.writeShort(text("StackMapTable"));
    out.writeInt(2 + oldLength + 10);
    out.writeShort(frames == 0 ? 1 : pool.u2(frames) + 1);
    out.write(file.bytes, frames + 2, oldLength);
    out.write(FULL_FRAME);
    out.writeShort(handler - (frames == 0 ? -1 : lastFrameOffset(frames)) - 1);
    out.writeShort(0);
    out.writeShort(1);
    out.write(OBJECT_TYPE);
    out.writeShort(named(ConstantPool.CLASS, "java/lang/Throwable"));
  }

  /** Frames hold distances, in forms that JVMS 4.7.4 tells apart by their first byte. */
  private int lastFrameOffset(int frames) {
    int offset = -1;
    int at = frames + 2;
    for (int i = pool.u2(frames); i > 0; i--) {
      int form = pool.u1(at++);
      if (form < 128) {
        offset += 1 + form % 64;
        at = skipTypes(at, form / 64);
        continue;
      }
      offset += 1 + pool.u2(at);
      at += 2;
      if (form == FULL_FRAME) {
        at = skipTypes(at + 2, pool.u2(at));
        at = skipTypes(at + 2, pool.u2(at));
      } else {
        at = skipTypes(at, form == 247 ? 1 : Math.max(0, form - 251));
      }
    }
    return offset;
  }

  private int skipTypes(int start, int count) {
    int at = start;
    for (int i = 0; i < count; i++) {
      at += pool.u1(at) >= OBJECT_TYPE ? 3 : 1;
    }
    return at;
  }

  private int text(String text) throws IOException {
    constants.write(ConstantPool.UTF8);
    constants.writeUTF(text);
    return constantCount++;
  }

  private int named(int tag, String name) throws IOException {
    return constant(tag, text(name));
  }

  private int nameAndType(String name, String descriptor) throws IOException {
    return constant(ConstantPool.NAME_AND_TYPE, text(name), text(descriptor));
  }

  private int method(String owner, String name, String descriptor) throws IOException {
    return constant(
        ConstantPool.METHOD, named(ConstantPool.CLASS, owner), nameAndType(name, descriptor));
  }

  private int constant(int tag, int... indexes) throws IOException {
    constants.write(tag);
    for (int index : indexes) {
      constants.writeShort(index);
    }
    return constantCount++;
  }
}
