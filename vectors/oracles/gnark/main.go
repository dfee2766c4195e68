// Runs gnark-crypto on fixed inputs, and writes its answers to vectors/data.
package main

import (
	"fmt"
	"hash"
	"os"
	"strings"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/mimc"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/poseidon2"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// words gives 1/(count + 1), 1/(count + 2) and so on, which look random.
func words(count int) []fr.Element {
	result := make([]fr.Element, count)
	for i := range result {
		result[i].SetUint64(uint64(count + i + 1)).Inverse(&result[i])
	}
	return result
}

func list(elements ...fr.Element) string {
	var texts []string
	for _, element := range elements {
		texts = append(texts, `"0x`+element.Text(16)+`"`)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func answer(key, input []fr.Element, output ...fr.Element) string {
	more := ""
	if key != nil {
		more = `"key": ` + list(key...) + ", "
	}
	return fmt.Sprintf(`  {%s"input": %s, "output": %s}`, more, list(input...), list(output...))
}

func element(bytes []byte) (result fr.Element) {
	check(result.SetBytesCanonical(bytes))
	return
}

func digest(hasher hash.Hash, message []fr.Element) fr.Element {
	for _, word := range message {
		_, err := hasher.Write(word.Marshal())
		check(err)
	}
	return element(hasher.Sum(nil))
}

func write(name string, operations []string, cases ...[]string) {
	text := "{\n \"checked_against\": \"gnark-crypto 0.22.0\",\n \"provenance\": \"deployment\""
	for i, operation := range operations {
		text += fmt.Sprintf(",\n %q: [\n%s\n ]", operation, strings.Join(cases[i], ",\n"))
	}
	check(os.WriteFile("../../data/"+name+".json", []byte(text+"\n}\n"), 0o644))
}

func recordMimc() {
	var permute, hashes []string
	zero := make([]fr.Element, 1)
	// The cipher is private. From the state k, the hash of m is k + m + E(k, m).
	for _, key := range [][]fr.Element{zero, words(2)[:1]} {
		hasher, input := mimc.NewMiMC(), words(1)
		check(hasher.SetState(key[0].Marshal()))
		output := digest(hasher, input)
		output.Sub(&output, &key[0]).Sub(&output, &input[0])
		permute = append(permute, answer(key, input, output))
	}
	for _, length := range []int{0, 1, 3} {
		hashes = append(hashes, answer(zero, words(length), digest(mimc.NewMiMC(), words(length))))
	}
	write("mimc-gnark-bn254-t1", []string{"permute", "hash"}, permute, hashes)
}

func recordPoseidon2() {
	var permute, compress, hashes []string
	permutation := poseidon2.NewDefaultPermutation()
	for _, input := range [][]fr.Element{make([]fr.Element, 2), words(2)} {
		state := append([]fr.Element{}, input...)
		check(permutation.Permutation(state))
		permute = append(permute, answer(nil, input, state...))
		parent, err := permutation.Compress(input[0].Marshal(), input[1].Marshal())
		check(err)
		compress = append(compress, answer(nil, input, element(parent)))
	}
	for _, length := range []int{0, 1, 3} {
		output := digest(poseidon2.NewMerkleDamgardHasher(), words(length))
		hashes = append(hashes, answer(nil, words(length), output))
	}
	write("poseidon2-gnark-bn254-t2", []string{"permute", "compress", "hash"}, permute, compress, hashes)
}

func main() {
	recordLinea()
	recordMimc()
	recordPoseidon2()
}
