# A jar of the classes in internal/dev/hmstest/server, which every test metastore loads.
# As a Java agent, it keeps any JVM's servers on the loopback interface.
build_hive_support() {
  local jdk jars
  jdk=$(dirname "$(tool java)")
  jars=$(tool hive-2.3)
  mkdir -p "$prefix/classes"
  "$jdk/javac" --release 8 -nowarn -proc:none -cp "$jars/*" -d "$prefix/classes" "$sources"/*.java
  echo 'Premain-Class: recap.Loopback' >"$prefix/manifest"
  "$jdk/jar" --create --file "$prefix/support.jar" --manifest "$prefix/manifest" -C "$prefix/classes" .
}

sources=$scripts/../internal/dev/hmstest/server/recap
install_once build_hive_support "$(cat "$sources"/*.java | cksum)"
echo "$prefix/support.jar"
