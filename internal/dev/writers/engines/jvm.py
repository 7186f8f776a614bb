"""The options of the engines' JVMs, which run too briefly to gain from the optimizing compiler or a concurrent collector."""

JVM_OPTIONS = [
    "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC", "-XX:MetaspaceSize=512m",
    "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
    "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages",  # Only Linux has huge pages.
    "-Dfile.encoding=UTF-8",
]
