# Generated code is checked in, so only this exact version will do.
prefer_path thrift 'version 0\.22\.0' --version
conda_env thrift-compiler=0.22.0
echo "$prefix/bin/thrift"
