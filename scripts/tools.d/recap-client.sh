# A Python in which Recap's create_client works: it needs two packages that recap-core alone lacks.
python_venv recap-core==0.14.0 pymetastore==0.4.2 python-dotenv==1.2.5 pydantic-settings==2.17.1
echo "$prefix/bin/python"
