# A Python that can import a datacontract-cli from the time when its importers spelt types differently.
# That release runs on no Python after 3.12.
create_old_datacontract() {
  create_conda_env "$1" pip
  "$prefix/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "${@:2}"
}

install_once create_old_datacontract python=3.12 'datacontract-cli[avro,iceberg]==0.11.4' 'moto[glue]==5.2.7' py4j==0.10.9.9
echo "$prefix/bin/python"
