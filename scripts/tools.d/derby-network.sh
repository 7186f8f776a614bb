# What the Derby in Hive 2.3's jars lacks in order to serve a database to a second metastore.
maven_jars =org.apache.derby:derby{net,client}:10.16.1.1
echo "$prefix"
