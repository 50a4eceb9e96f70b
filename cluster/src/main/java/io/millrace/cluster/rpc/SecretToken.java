package io.millrace.cluster.rpc;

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
public final class SecretToken extends TokenIdentifier {
  private static final Text KIND = new Text("millrace.control");
  private static final String USER = "millrace";

  /** Public because Hadoop makes it by reflection. */
  public static final class Selector implements TokenSelector<SecretToken> {
    @Override
    @SuppressWarnings("unchecked") // The kind says so.
    public @Nullable Token<SecretToken> selectToken(
        Text service, Collection<Token<? extends TokenIdentifier>> tokens) {
      for (Token<? extends TokenIdentifier> token : tokens) {
        if (KIND.equals(token.getKind())) {
          return (Token<SecretToken>) token;
        }
      }
      return null;
    }
  }

  static final class Passwords extends SecretManager<SecretToken> {
    private final Secret secret;

    Passwords(Secret secret) {
      this.secret = secret;
    }

    @Override
    protected byte[] createPassword(SecretToken token) {
      return password(secret);
    }

    @Override
    public byte[] retrievePassword(SecretToken token) {
      return password(secret);
    }

    @Override
    public SecretToken createIdentifier() {
      return new SecretToken();
    }
  }

  private SecretToken() {}

  /** An identity for one connection alone, so that no task finds the token in its own. */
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
