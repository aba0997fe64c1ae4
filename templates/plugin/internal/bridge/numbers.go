package bridge

// Pulumi's numbers are 64-bit floats. Terraform's have 512 bits.

import (
	"math"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// exactLimit is where floats start to leave out whole numbers.
const exactLimit = 1 << 53

// numberText is the number that a program meant: 0.1 and not the float nearest to it, but 2^62 to its last digit.
func numberText(number float64) string {
	if size := math.Abs(number); exactLimit <= size && size <= math.MaxUint64 {
		return strconv.FormatFloat(number, 'f', 0, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func numberOf(number float64) cty.Value { return cty.MustParseNumberVal(numberText(number)) }

// floatOf is the nearest finite float.
func floatOf(number cty.Value) float64 {
	nearest, _ := number.AsBigFloat().Float64()
	return max(-math.MaxFloat64, min(nearest, math.MaxFloat64))
}

func isRounded(number cty.Value) bool { return !numberOf(floatOf(number)).RawEquals(number) }

// parseNumber refuses what lies outside the range of floats, whose digits could take any time to spell.
func parseNumber(text string) (cty.Value, bool) {
	number, err := cty.ParseNumberVal(text)
	if err != nil {
		return cty.NilVal, false
	}
	nearest, _ := number.AsBigFloat().Float64()
	return number, !math.IsInf(nearest, 0) && (nearest != 0 || number.AsBigFloat().Sign() == 0)
}
