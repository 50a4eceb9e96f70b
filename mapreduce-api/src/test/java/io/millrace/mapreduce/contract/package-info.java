/** What job jars expect of Hadoop, checked against its local runner or against YARN's rules. */
package io.millrace.mapreduce.contract;
