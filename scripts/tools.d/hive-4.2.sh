# After 4.0.1 the standalone server is not published on its own, but hive-exec bundles it.
maven_jars \
  =org.apache.hive:hive-exec:4.2.1 \
  org.apache.hadoop:hadoop-common:3.5.0 \
  =org.apache.hadoop:hadoop-{mapreduce-client-core,hdfs,hdfs-client}:3.5.0 \
  =org.apache.derby:derby{,net,client,shared,tools}:10.17.1.0 \
  =org.datanucleus:datanucleus-{api-jdo:6.0.3,core:6.0.10,rdbms:6.0.10} \
  =javax.transaction:javax.transaction-api:1.3 \
  org.apache.logging.log4j:log4j-{core,slf4j-impl,1.2-api}:2.24.3 \
  org.eclipse.jetty:jetty-{server,servlet,util}:9.4.57.v20241219 \
  org.springframework:spring-jdbc:5.3.39 \
  org.apache.commons:commons-dbcp2:2.12.0 \
  com.nimbusds:oauth2-oidc-sdk:11.28 \
  =org.pac4j:pac4j-core:4.5.8 \
  =org.antlr:antlr4-runtime:4.9.3 \
  =com.github.ben-manes.caffeine:caffeine:2.8.4 \
  =commons-collections:commons-collections:3.2.2 \
  =com.cronutils:cron-utils:9.1.6 \
  -org.slf4j:slf4j-reload4j '-ch.qos.reload4j:*' '-com.sun.jersey:*' '-io.netty:*' -org.apache.avro:avro
echo "$prefix"
