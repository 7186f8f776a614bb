package provider

import (
	"context"
	"errors"

	"terraform-provider-recap/internal/contract/document"
	"terraform-provider-recap/internal/provider/wire"
	"terraform-provider-recap/internal/yamltext"
)

// contractFiles contains the arguments `documents` and `files` of the current request, which the framework never sees.
type contractFiles struct {
	known        []document.File
	isComplete   bool   // whether known contains every file
	elementCount int    // of the arguments that are known themselves
	argumentName string // to which errors are attached
}

func decodeContractFiles(ctx context.Context) (contractFiles, error) {
	documents, documentsErr := wire.Withheld(ctx, wire.DocumentsArgument).Document()
	named, filesErr := wire.Withheld(ctx, wire.FilesArgument).Document()
	files := contractFiles{
		isComplete: documents.Kind != yamltext.Unknown && named.Kind != yamltext.Unknown, argumentName: wire.FilesArgument,
		elementCount: len(documents.Children) + len(named.Children),
	}
	if named.Kind == yamltext.Null {
		files.argumentName = wire.DocumentsArgument
	}
	for index, text := range documents.Children {
		files.addFile(document.FormatNumberedName(index), text)
	}
	for _, text := range named.Children {
		files.addFile(text.Key, text)
	}
	return files, errors.Join(documentsErr, filesErr)
}

func (f *contractFiles) addFile(name string, text yamltext.Value) {
	switch text.Kind {
	case yamltext.Unknown:
		f.isComplete = false
	case yamltext.Null:
		f.known = append(f.known, document.File{Name: name})
	default:
		f.known = append(f.known, document.File{Name: name, Text: text.Text})
	}
}
