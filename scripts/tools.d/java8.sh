# For Hive 3.1 and 4.0, which run on no later Java.
conda_env openjdk=8.0.472
echo "$prefix/bin/java"
