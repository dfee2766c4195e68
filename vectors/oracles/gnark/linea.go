package main

import (
	"fmt"
	"strings"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr/mimc"
)

// recordLinea is recordMimc on BLS12-377, whose elements are another type.
func recordLinea() {
	var key, word, output fr.Element
	hash := func(message ...fr.Element) string {
		hasher := mimc.NewMiMC()
		check(hasher.SetState(key.Marshal()))
		var texts []string
		for _, word := range message {
			_, err := hasher.Write(word.Marshal())
			check(err)
			texts = append(texts, `"0x`+word.Text(16)+`"`)
		}
		check(output.SetBytesCanonical(hasher.Sum(nil)))
		return strings.Join(texts, ", ")
	}
	answer := func(input string) string {
		format := `  {"key": ["0x%s"], "input": [%s], "output": ["0x%s"]}`
		return fmt.Sprintf(format, key.Text(16), input, output.Text(16))
	}

	var permute, hashes []string
	var message []fr.Element
	for length := range 4 {
		hashes = append(hashes, answer(hash(message...)))
		message = append(message, *word.SetUint64(uint64(length + 3)).Inverse(&word))
	}
	for _, key = range []fr.Element{{}, message[0]} {
		input := hash(word)
		output.Sub(&output, &key).Sub(&output, &word)
		permute = append(permute, answer(input))
	}
	write("mimc-gnark-bls12-377-t1", []string{"permute", "hash"}, permute, hashes)
}
