package kerberos

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-recap/internal/kerberos/krb5conf"
)

// The numbers are IANA's: 16 is triple DES, 17 and 18 are AES with SHA-1, 19 and 20 are AES with SHA-2, and 23 is RC4.
func TestListsOfEncryptionTypes(t *testing.T) {
	for settings, want := range map[string][]int32{
		"":                                   {18, 17, 20, 19, 16, 23},
		"permitted_enctypes = DEFAULT -des3": {18, 17, 20, 19, 23},
		"permitted_enctypes = rc4,AES256-CTS, des-cbc-crc camellia":         {23, 18},
		"permitted_enctypes = aes -aes128-cts +des3-cbc-sha1 aes256-sha2":   {18, 20, 19, 16},
		"permitted_enctypes = aes\ndefault_tkt_enctypes = arcfour-hmac-md5": {23},
	} {
		path := filepath.Join(t.TempDir(), "krb5.conf")
		if err := os.WriteFile(path, []byte("[libdefaults]\n"+settings), 0o600); err != nil {
			t.Fatal(err)
		}
		profile, err := krb5conf.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := allowedTypes(profile, "default_tkt_enctypes"); !slices.Equal(got, want) {
			t.Errorf("%q allows %v, want %v", settings, got, want)
		}
	}
}
