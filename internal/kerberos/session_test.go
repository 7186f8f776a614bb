package kerberos

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

func newSession(t *testing.T) *Session {
	t.Helper()
	key := types.EncryptionKey{KeyType: etypeID.AES128_CTS_HMAC_SHA1_96, KeyValue: bytes.Repeat([]byte{7}, 16)}
	cipher, err := cipherOf(key)
	if err != nil {
		t.Fatal(err)
	}
	return &Session{key: key, cipher: cipher}
}

// fromService makes a service's first token, rotated as Windows does it and Java does not.
func fromService(t *testing.T, message []byte, seal bool) []byte {
	t.Helper()
	s := newSession(t)
	header := s.header(flagFromAcceptor, seal, 0)
	_, body, err := s.cipher.EncryptMessage(s.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_ACCEPTOR_SEAL)
	if !seal {
		body, err = s.cipher.GetChecksumHash(s.key.KeyValue, slices.Concat(message, header), keyusage.GSSAPI_ACCEPTOR_SEAL)
		binary.BigEndian.PutUint16(header[4:], uint16(len(body)))
		body = slices.Concat(message, body)
	}
	if err != nil {
		t.Fatal(err)
	}
	const rotation = 12
	binary.BigEndian.PutUint16(header[6:], rotation)
	return slices.Concat(header, body[len(body)-rotation:], body[:len(body)-rotation])
}

func TestUnwrapAcceptsOnlyTheNextUntouchedMessage(t *testing.T) {
	message := []byte("a table's columns")
	for _, seal := range []bool{false, true} {
		refused := func(what string, s *Session, token []byte) {
			t.Helper()
			if got, err := s.Unwrap(token, seal); err == nil {
				t.Errorf("seal %t: a %s token gives %q", seal, what, got)
			}
		}
		session, token := newSession(t), fromService(t, message, seal)
		if got, err := session.Unwrap(token, seal); err != nil || !bytes.Equal(got, message) {
			t.Errorf("seal %t: got %q, %v", seal, got, err)
		}
		refused("replayed", session, token)
		refused("differently protected", newSession(t), fromService(t, message, !seal))
		own, err := newSession(t).Wrap(message, seal)
		if err != nil || bytes.Contains(own, message) == seal {
			t.Errorf("seal %t: wrapped as %q, %v", seal, own, err)
		}
		refused("reflected", newSession(t), own)
		for at := range token {
			changed := slices.Clone(token)
			changed[at] ^= 1
			refused("changed", newSession(t), changed)
			refused("cut", newSession(t), token[:at])
		}
	}
}
