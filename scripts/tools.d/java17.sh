# For the engines that do not run on Java 25: Trino 434, Flink 1.20, and Spark before 4.2.
conda_env openjdk=17.0.18
echo "$prefix/lib/jvm/bin/java"
