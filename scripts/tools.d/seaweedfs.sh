# An object store that speaks S3's protocol.
conda_env seaweedfs=4.18
echo "$prefix/bin/weed"
