package io.millrace.cluster.control;

import io.millrace.cluster.wire.Secret;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.security.token.TokenSelector;
import org.jspecify.annotations.Nullable;

/** Presents the secret to Hadoop IPC. All who have it are one user, so the token names nobody. */
public final class ControlToken extends TokenIdentifier {
  private static final Text KIND = new Text("millrace.control");
  private static final String USER = "millrace";

  /** Public because Hadoop makes it by reflection. */
  public static final class Selector implements TokenSelector<ControlToken> {
    @Override
    @SuppressWarnings("unchecked") // The kind says so.
    public @Nullable Token<ControlToken> selectToken(
        Text service, Collection<Token<? extends TokenIdentifier>> tokens) {
      for (Token<? extends TokenIdentifier> token : tokens) {
        if (KIND.equals(token.getKind())) {
          return (Token<ControlToken>) token;
        }
      }
      return null;
    }
  }

  static final class Passwords extends SecretManager<ControlToken> {
    private final Secret secret;

    Passwords(Secret secret) {
      this.secret = secret;
    }

    @Override
    protected byte[] createPassword(ControlToken token) {
      return password(secret);
    }

    @Override
    public byte[] retrievePassword(ControlToken token) {
      return password(secret);
    }

    @Override
    public ControlToken createIdentifier() {
      return new ControlToken();
    }
  }

  private ControlToken() {}

  /** An identity for the control connection alone, so that no task finds the token in its own. */
  static UserGroupInformation bearer(Secret secret) {
    UserGroupInformation user = UserGroupInformation.createRemoteUser(USER);
    user.addToken(new Token<>(new byte[1], password(secret), KIND, KIND));
    return user;
  }

  private static byte[] password(Secret secret) {
    return secret.sign("control", new byte[0]);
  }

  @Override
  public Text getKind() {
    return KIND;
  }

  @Override
  public UserGroupInformation getUser() {
    return UserGroupInformation.createRemoteUser(USER);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeByte(0);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    in.readByte();
  }
}
