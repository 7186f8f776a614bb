# The standalone server, and what the full distribution adds to it in order to read SerDe schemas.
maven_jars \
  org.apache.hive:hive-standalone-metastore-server:4.0.1 \
  =org.apache.hive:hive-standalone-metastore-server:4.0.1:bin:tar.gz \
  =org.apache.hive:hive-{metastore,serde,common}:4.0.1 \
  =org.apache.hive.shims:hive-shims-{common,0.23}:4.0.1 \
  =org.apache.avro:avro:1.11.3 \
  org.apache.hadoop:hadoop-common:3.3.6 \
  =org.apache.hadoop:hadoop-{mapreduce-client-core,hdfs,hdfs-client}:3.3.6 \
  =org.apache.derby:derby{,net,client,tools}:10.14.2.0 \
  -org.slf4j:slf4j-{reload4j,log4j12} '-ch.qos.reload4j:*' -log4j:log4j '-com.sun.jersey:*' '-io.netty:*' -io.grpc:grpc-netty-shaded
echo "$prefix"
