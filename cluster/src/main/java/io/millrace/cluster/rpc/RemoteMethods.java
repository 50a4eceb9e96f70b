package io.millrace.cluster.rpc;

import io.millrace.core.codec.Codec;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Carries the calls of an interface, whose parameters and results a {@link Codec} can encode. A
 * request is a hash of the whole interface, the number of the method, and the arguments.
 */
public final class RemoteMethods<T> {
  /** Delivers a request and returns its answer. */
  public interface Line {
    byte[] call(byte[] request) throws IOException, InterruptedException;
  }

  private static final int HEADER = Integer.BYTES + 1;

  private final Class<T> type;
  private final List<Method> methods = new ArrayList<>();
  private final List<Codec<Object[]>> arguments = new ArrayList<>();
  private final List<Codec<Object[]>> results = new ArrayList<>();
  private int version;

  /** Each method must declare {@link IOException} and {@link InterruptedException}. */
  public RemoteMethods(Class<T> type) {
    this.type = type;
    methods.addAll(List.of(type.getMethods()));
    methods.sort(Comparator.comparing(Method::toString));
    for (Method method : methods) {
      Codec<Object[]> in = Codec.ofValues(method.getGenericParameterTypes());
      Codec<Object[]> out = Codec.ofValues(method.getGenericReturnType());
      arguments.add(in);
      results.add(out);
      version = Objects.hash(version, method.getName(), in.version(), out.version());
    }
  }

  public T proxy(Line line) {
    InvocationHandler handler =
        (proxy, method, values) -> {
          int index = methods.indexOf(method);
          if (index < 0) {
            return method.invoke(line, values);
          }
          byte[] body = arguments.get(index).encode(values == null ? new Object[0] : values);
          ByteBuffer request = ByteBuffer.allocate(HEADER + body.length);
          request.putInt(version).put((byte) index).put(body);
          return results.get(index).decode(line.call(request.array()))[0];
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** The target's methods may block, each on one of the given threads. */
  public RpcServer.Service service(T target, Executor threads) {
    return request -> {
      Codec.checkVersion(ByteBuffer.wrap(request).getInt(), version);
      CompletableFuture<byte[]> answer = new CompletableFuture<>();
      threads.execute(
          () -> {
            try {
              answer.complete(invoke(target, request));
            } catch (InvocationTargetException e) {
              // Only a server that is closing is interrupted, and its caller will find its
              // successor.
              if (!(e.getCause() instanceof InterruptedException)) {
                answer.completeExceptionally(e.getCause());
              }
            } catch (IOException | IllegalAccessException | RuntimeException | Error e) {
              answer.completeExceptionally(e);
            }
          });
      return answer;
    };
  }

  private byte[] invoke(T target, byte[] request)
      throws IOException, IllegalAccessException, InvocationTargetException {
    int index = request[HEADER - 1];
    Object[] values =
        arguments.get(index).decode(Arrays.copyOfRange(request, HEADER, request.length));
    return results.get(index).encode(new Object[] {methods.get(index).invoke(target, values)});
  }
}
