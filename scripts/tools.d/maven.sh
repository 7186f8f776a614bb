# Outside an activated environment, Maven has to be told where its Java is.
create_maven() {
  create_conda_env "$@"
  printf '#!/bin/sh\nJAVA_HOME="%s/lib/jvm" exec "%s/bin/mvn" "$@"\n' "$prefix" "$prefix" >"$prefix/mvn"
  chmod +x "$prefix/mvn"
}

prefer_path mvn 'Apache Maven 3\.10\.' --version
# conda-forge has no Maven 3.10.
install_once create_maven maven=3.9.16 openjdk=25.0.2
echo "$prefix/mvn"
