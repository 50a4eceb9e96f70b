<?xml version="1.0" encoding="UTF-8"?>
<!-- Milliseconds between polls. Pig and Crunch would sleep up to 5 and 10 seconds after each job. -->
<configuration>
  <property>
    <name>pig.jobcontrol.sleep</name>
    <value>20</value>
  </property>
  <property>
    <name>crunch.max.poll.interval</name>
    <value>50</value>
  </property>
</configuration>
