# The java of a whole JDK: javac and jar are beside it.
alternative="Or put a JDK 25 on PATH."
if command -v javac >/dev/null; then prefer_path java 'version "25[."]' -version; fi
conda_env openjdk=25.0.2
echo "$prefix/lib/jvm/bin/java"
