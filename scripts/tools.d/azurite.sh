# Microsoft's stand-in for Azure's blob service.
npm_packages azurite@3.38.0
echo "$prefix/node_modules/.bin/azurite-blob"
