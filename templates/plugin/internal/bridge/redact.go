package bridge

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// knownSecrets are kept out of all that the plugin says.
var knownSecrets redactor

// shortestSecret is the shortest text to look for. Anything shorter is found everywhere, which gives it away.
const shortestSecret = 4

type redactor struct {
	mutex sync.RWMutex
	// texts tells for each secret whether to hide it only where it stands as a word of its own.
	texts map[string]bool
}

// learn remembers every string inside the secrets among properties.
func (r *redactor) learn(properties resource.PropertyMap) {
	for _, text := range secretTexts(properties) {
		r.add(text)
	}
}

// credentialVariable matches such as OS_PASSWORD=..., which a provider reads by itself. A short value is likelier a switch.
var credentialVariable = regexp.MustCompile(`^\w*(?:PASSWORD|SECRET|TOKEN|(?:API|SECRET|SECRET_ACCESS)_KEY)=(.{8,})$`)

func (r *redactor) learnEnvironment(variables []string) {
	for _, variable := range variables {
		if match := credentialVariable.FindStringSubmatch(variable); match != nil {
			r.add(match[1])
		}
	}
}

// wordLike matches a secret that may occur inside another word or number by chance. Hiding it there, as in
// "[secret]word", would tell the reader what it is.
var wordLike = regexp.MustCompile(`^(?:.{1,7}|\pL{1,15}|\d{1,11})$`)

func (r *redactor) add(text string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, known := r.texts[text]; known {
		return
	}
	if r.texts == nil {
		r.texts = map[string]bool{}
	}
	quoted := strconv.Quote(text)
	r.texts[text] = wordLike.MatchString(text)
	r.texts[quoted[1:len(quoted)-1]] = r.texts[text]
}

// redact also makes the message valid UTF-8, without which it could not be sent.
func (r *redactor) redact(message string) string {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	// Secrets may overlap, so all are found before any is replaced.
	hidden := make([]bool, len(message))
	for text, wholeWord := range r.texts {
		for start := 0; ; start++ {
			offset := strings.Index(message[start:], text)
			if offset < 0 {
				break
			}
			start += offset
			if end := start + len(text); !wholeWord || !splitsWord(message, start) && !splitsWord(message, end) {
				for index := start; index < end; index++ {
					hidden[index] = true
				}
			}
		}
	}
	var redacted strings.Builder
	for index := range len(message) {
		if !hidden[index] {
			redacted.WriteByte(message[index])
		} else if index == 0 || !hidden[index-1] {
			redacted.WriteString("[secret]")
		}
	}
	return validText(redacted.String())
}

// escapeAtEnd matches such as \n and %3D, whose last character is no part of the word that follows.
var escapeAtEnd = regexp.MustCompile(`(?:\\[nrt]|%[0-9A-F]{2})$`)

func splitsWord(message string, index int) bool {
	inWord := func(letter rune, _ int) bool {
		return unicode.IsLetter(letter) || unicode.IsDigit(letter) || letter == '_'
	}
	before := message[:index]
	return inWord(utf8.DecodeLastRuneInString(before)) && inWord(utf8.DecodeRuneInString(message[index:])) &&
		!escapeAtEnd.MatchString(before[max(0, index-3):])
}
