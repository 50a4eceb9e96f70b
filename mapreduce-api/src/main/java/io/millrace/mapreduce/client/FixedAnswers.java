package io.millrace.mapreduce.client;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster.JobTrackerStatus;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.QueueAclsInfo;
import org.apache.hadoop.mapreduce.QueueInfo;
import org.apache.hadoop.mapreduce.QueueState;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskTrackerInfo;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.mapreduce.v2.LogParams;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** The part of Hadoop's protocol about things Millrace lacks: queues, tokens and a log server. */
abstract class FixedAnswers implements ClientProtocol {
  @Override
  public long getProtocolVersion(String protocol, long clientVersion) {
    return versionID;
  }

  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long clientVersion, int hash)
      throws IOException {
    return ProtocolSignature.getProtocolSignature(this, protocol, clientVersion, hash);
  }

  @Override
  public JobTrackerStatus getJobTrackerStatus() {
    return JobTrackerStatus.RUNNING;
  }

  @Override
  public long getTaskTrackerExpiryInterval() {
    return 0;
  }

  @Override
  public TaskTrackerInfo[] getBlacklistedTrackers() {
    return new TaskTrackerInfo[0];
  }

  @Override
  public AccessControlList getQueueAdmins(String queue) {
    return new AccessControlList(" ");
  }

  /** Every name is the one queue that all jobs share. */
  @Override
  public QueueInfo getQueue(String name) throws IOException, InterruptedException {
    return new QueueInfo(name, "", QueueState.RUNNING, getAllJobs());
  }

  @Override
  public QueueInfo[] getQueues() throws IOException, InterruptedException {
    return new QueueInfo[] {getQueue(JobConf.DEFAULT_QUEUE_NAME)};
  }

  @Override
  public QueueInfo[] getRootQueues() throws IOException, InterruptedException {
    return getQueues();
  }

  @Override
  public QueueInfo[] getChildQueues(String name) {
    return new QueueInfo[0];
  }

  @Override
  public QueueAclsInfo[] getQueueAclsForCurrentUser() {
    return new QueueAclsInfo[0];
  }

  /** Null means that none is needed, as from Hadoop's local runner. */
  @Override
  public @Nullable Token<DelegationTokenIdentifier> getDelegationToken(Text renewer) {
    return null;
  }

  @Override
  public long renewDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw new IOException("Millrace issues no delegation tokens");
  }

  @Override
  public void cancelDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw new IOException("Millrace issues no delegation tokens");
  }

  @Override
  public String getJobHistoryDir() throws IOException {
    throw new IOException("Millrace writes no Hadoop job history files");
  }

  @Override
  public LogParams getLogFileParams(JobID job, TaskAttemptID attempt) throws IOException {
    throw new IOException(
        "Tasks log to the standard error of the process that runs them."
            + " On a cluster, millrace job logs "
            + job
            + " prints that");
  }
}
