package io.millrace.tasktracker.isolation;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Connects a job's class to {@link TaskHooks} and {@link TextCoding}. No member is added, so
 * reflection and {@code serialVersionUID} stay as they were.
 */
final class ClassPatch extends ClassVisitor {
  private static final String HOOKS = Type.getInternalName(TaskHooks.class);
  private static final String TEXT_CODING = Type.getInternalName(TextCoding.class);
  private static final NameList REDIRECTED =
      new NameList(
          """
          java/lang/System.exit( java/lang/Runtime.exit( java/lang/Runtime.halt(
          java/lang/Runtime.addShutdownHook( java/lang/Runtime.removeShutdownHook(
          javax/management/NotificationEmitter.addNotificationListener(
          """);

  /** The calls through which Streaming finds, starts and feeds its commands. */
  private static final NameList REDIRECTED_IN_STREAMING =
      new NameList(
          """
          java/io/File.getAbsoluteFile( java/lang/ProcessBuilder.start(
          org/apache/hadoop/streaming/PipeMapRed.getClientOutput(
          org/apache/hadoop/fs/FileUtil.chmod(Ljava/lang/String;Ljava/lang/String;)
          """);

  private static final NameList TWINNED =
      new NameList(
          "org/apache/hadoop/io/Text.set(Ljava/lang/String;) org/apache/hadoop/io/Text.toString()");

  private static final NameList THREAD_SOURCES =
      new NameList(
          """
          java/lang/Thread.start java/lang/Thread.<init> java/util/Timer.
          java/util/concurrent/Executor java/util/concurrent/ThreadPool
          java/util/concurrent/Scheduled java/util/concurrent/ForkJoin
          """);

  /**
   * A class ready to be defined.
   *
   * @param watched false if it has a static initializer whose end cannot be observed
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and not worth a copy for each loader.
  record Patched(byte[] bytes, boolean watched, boolean startsThreads) {}

  private final ClassFile file;
  private final boolean streaming;
  private final boolean fastPaths;
  private final boolean watch;
  private boolean hasFrames;
  private boolean startsThreads;

  private ClassPatch(ClassWriter writer, ClassFile file, boolean fastPaths, boolean watch) {
    super(Opcodes.ASM9, writer);
    this.file = file;
    streaming =
        file.name.equals(StreamingCommands.STARTER) || file.name.equals(StreamingCommands.FEEDER);
    this.fastPaths = fastPaths;
    this.watch = watch;
  }

  static Patched apply(ClassFile file, boolean fastPaths) {
    try {
      return patch(file, fastPaths, true);
    } catch (MethodTooLargeException e) {
      return patch(file, fastPaths, false);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new ClassFormatError(file.javaName() + " is not a valid class file: " + e);
    }
  }

  private static Patched patch(ClassFile file, boolean fastPaths, boolean watch) {
    ClassReader reader = new ClassReader(file.bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    ClassPatch patch = new ClassPatch(writer, file, fastPaths, watch);
    reader.accept(patch, 0);
    return new Patched(writer.toByteArray(), watch, patch.startsThreads);
  }

  @Override
  public void visit(
      int version, int access, String name, String generics, String parent, String[] interfaces) {
    hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
    super.visit(version, access, name, generics, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generics, String[] thrown) {
    MethodVisitor code =
        new Redirects(super.visitMethod(access, name, descriptor, generics, thrown));
    return watch && ClassFile.INITIALIZER.equals(name + descriptor) ? new Watch(code) : code;
  }

  /** The class whose static method of the same name stands in for this one, if any. */
  private @Nullable String substitute(String owner, String name, String descriptor) {
    if (!owner.startsWith("java") && !owner.startsWith("org/apache/hadoop/")) {
      return null;
    }
    String method = owner + "." + name + descriptor;
    startsThreads |= THREAD_SOURCES.matches(method);
    if (REDIRECTED.matches(method) || (streaming && REDIRECTED_IN_STREAMING.matches(method))) {
      return HOOKS;
    }
    return fastPaths && TWINNED.matches(method) ? TEXT_CODING : null;
  }

  private static String withReceiver(String owner, String descriptor) {
    // The engine cannot name Streaming's classes, which are the job's.
    String receiver = owner.startsWith("org/apache/hadoop/streaming/") ? "java/lang/Object" : owner;
    return "(L" + receiver + ";" + descriptor.substring(1);
  }

  private final class Redirects extends MethodVisitor {
    Redirects(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      String substitute = substitute(owner, name, descriptor);
      if (substitute == null || opcode == Opcodes.INVOKESPECIAL) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      } else {
        String adapted =
            opcode == Opcodes.INVOKESTATIC ? descriptor : withReceiver(owner, descriptor);
        super.visitMethodInsn(Opcodes.INVOKESTATIC, substitute, name, adapted, false);
      }
    }

    /** Method references reach the hooks too. A twin would only spoil a serializable one. */
    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      Object[] redirected = arguments.clone();
      for (int i = 0; i < redirected.length; i++) {
        if (redirected[i] instanceof Handle method
            && HOOKS.equals(substitute(method.getOwner(), method.getName(), method.getDesc()))) {
          String adapted =
              method.getTag() == Opcodes.H_INVOKESTATIC
                  ? method.getDesc()
                  : withReceiver(method.getOwner(), method.getDesc());
          redirected[i] =
              new Handle(Opcodes.H_INVOKESTATIC, HOOKS, method.getName(), adapted, false);
        }
      }
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, redirected);
    }
  }

  /** Makes a static initializer report its end, and its failure from a last handler. */
  private final class Watch extends MethodVisitor {
    private final Label start = new Label();

    Watch(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitLabel(start);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN) {
        report("initialized");
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      Label handler = new Label();
      visitTryCatchBlock(start, handler, handler, null);
      visitLabel(handler);
      if (hasFrames) {
        visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      }
      report("initializerFailed");
      visitInsn(Opcodes.ATHROW);
      super.visitMaxs(maxStack + 2, maxLocals);
    }

    /** Goes through {@code Class.forName}, since classes from before Java 5 have no literals. */
    private void report(String hook) {
      visitLdcInsn(file.javaName());
      visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "java/lang/Class",
          "forName",
          "(Ljava/lang/String;)Ljava/lang/Class;",
          false);
      visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, hook, "(Ljava/lang/Class;)V", false);
    }
  }
}
