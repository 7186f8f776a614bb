maven_jars \
  org.apache.hive:hive-standalone-metastore:3.1.3 \
  =org.apache.hive:hive-standalone-metastore:3.1.3:bin:tar.gz \
  org.apache.hadoop:hadoop-common:3.1.0 \
  =org.apache.hadoop:hadoop-{mapreduce-client-core,hdfs,hdfs-client}:3.1.0 \
  =org.apache.derby:derby{,net,client,tools}:10.14.2.0 \
  -org.slf4j:slf4j-log4j12 -log4j:log4j '-com.sun.jersey:*' -jdk.tools:jdk.tools
echo "$prefix"
