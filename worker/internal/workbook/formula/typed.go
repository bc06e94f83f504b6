package formula

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// These are Excel's limits for a formula, and for a text in one.
const maxLength, maxTextLength = 8192, 255

// newerFunctions came after the file format, which stores each with the prefix "_xlfn.". Without it, Excel shows #NAME?.
const newerFunctions = " ACOT ACOTH ARABIC ARRAYTOTEXT BASE BETA.DIST BETA.INV BINOM.DIST BINOM.DIST.RANGE BINOM.INV BITAND BITLSHIFT BITOR BITRSHIFT BITXOR" +
	" CEILING.MATH CEILING.PRECISE CHISQ.DIST CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT CHISQ.TEST COMBINA CONCAT CONFIDENCE.NORM CONFIDENCE.T COT COTH" +
	" COVARIANCE.P COVARIANCE.S CSC CSCH DAYS DECIMAL ERF.PRECISE ERFC.PRECISE EXPON.DIST F.DIST F.DIST.RT F.INV F.INV.RT F.TEST FLOOR.MATH FLOOR.PRECISE" +
	" FORECAST.ETS FORECAST.LINEAR FORMULATEXT GAMMA GAMMA.DIST GAMMA.INV GAMMALN.PRECISE GAUSS HYPGEOM.DIST IFNA IFS ISFORMULA ISOWEEKNUM" +
	" LOGNORM.DIST LOGNORM.INV MAXIFS MINIFS MODE.MULT MODE.SNGL NEGBINOM.DIST NORM.DIST NORM.INV NORM.S.DIST NORM.S.INV NUMBERVALUE PDURATION" +
	" PERCENTILE.EXC PERCENTILE.INC PERCENTRANK.EXC PERCENTRANK.INC PERMUTATIONA PHI POISSON.DIST QUARTILE.EXC QUARTILE.INC RANK.AVG RANK.EQ" +
	" REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SEC SECH SHEET SHEETS SKEW.P STDEV.P STDEV.S SWITCH T.DIST T.DIST.2T T.DIST.RT T.INV T.INV.2T T.TEST" +
	" TEXTAFTER TEXTBEFORE TEXTJOIN UNICHAR UNICODE VALUETOTEXT VAR.P VAR.S WEIBULL.DIST XLOOKUP XMATCH XOR Z.TEST "

// spillingFunctions need more than a formula in the file: a range that only calculating them shows, or their parameters' names.
const spillingFunctions = " BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER GROUPBY HSTACK LAMBDA LET MAKEARRAY MAP PIVOTBY RANDARRAY REDUCE SCAN" +
	" SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW UNIQUE VSTACK WRAPCOLS WRAPROWS "

// FromTyped turns a formula as people type it into the form that a file stores, or says what is wrong with it.
func FromTyped(typed string) (Formula, error) {
	typed = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(typed), "="))
	if utf8.RuneCountInString(typed) > maxLength {
		return nil, fmt.Errorf("it is longer than %d characters", maxLength)
	}
	f := Parse(typed)
	for i, token := range f {
		switch name := BareFunction(token.Text); {
		case token.Kind == Reference:
			f[i].Text = token.Area.String()
		case token.Kind == External:
			return nil, errors.New("it refers to another workbook")
		case token.Kind == Name && strings.Contains(token.Text, "[@"), token.Kind == Name && token.Text[0] == '[':
			return nil, fmt.Errorf("write %s in full, as in Table[[#This Row],[Column]]", token.Text)
		case token.Kind == Text && utf8.RuneCountInString(token.Text) > maxTextLength+len(`""`):
			return nil, fmt.Errorf("a text in it is longer than %d characters", maxTextLength)
		case token.Kind != Function:
		case strings.Contains(spillingFunctions, " "+name+" "):
			return nil, fmt.Errorf("only a spreadsheet program can enter %s", name)
		case strings.Contains(newerFunctions, " "+name+" "):
			f[i].Text = "_xlfn." + name
		case !strings.HasPrefix(token.Text, "_"):
			f[i].Text = name
		}
	}
	return f, f.significant().checkSyntax()
}

// OperatesOnRanges reports whether a formula calculates with each cell of a range, inside a function or outside any.
// Unless it is stored as an array formula, Excel then takes only the cell in the formula's own row.
func (f Formula) OperatesOnRanges() (inside, outside bool) {
	tokens := f.significant()
	isOperator := func(i int) bool {
		return i >= 0 && i < len(tokens) && tokens[i].Kind == Symbol && strings.Contains("+-*/^&=<>%", tokens[i].Text)
	}
	var open []string
	for i, token := range tokens {
		switch isRange := token.Kind == Reference && !token.Area.IsCell(); {
		case token.Text == "(" && i > 0 && tokens[i-1].Kind == Function:
			open = append(open, BareFunction(tokens[i-1].Text))
		case token.Text == "(":
			open = append(open, "")
		case token.Text == ")" && len(open) > 0:
			open = open[:len(open)-1]
		case isRange && strings.Join(open, "") == "":
			outside = true
		case isRange && (isOperator(i-1) || isOperator(i+1)) && (!slices.Contains(open, "SUMPRODUCT") || slices.Contains(open, "IF")):
			inside = true
		}
	}
	return inside, outside
}

// checkSyntax finds the slips that would make Excel call the whole file damaged.
func (f Formula) checkSyntax() error {
	var open []string
	afterValue := false
	for i, token := range f {
		text := token.Text
		switch {
		case token.Kind == Text && strings.Count(text, `"`)%2 == 1:
			return errors.New("a quotation mark is not closed")
		case token.Kind != Symbol || len(text) > 1, text == "(", text == "{":
			if afterValue {
				return fmt.Errorf("an operator or a comma is missing before %s", text)
			}
			afterValue = token.Kind != Function && text != "(" && text != "{"
			if text == "(" || text == "{" {
				open = append(open, text)
			}
		case text == ")" || text == "}":
			if len(open) == 0 || (open[len(open)-1] == "(") != (text == ")") {
				return fmt.Errorf("it has a %s too many", text)
			} else if !afterValue && f[i-1].Text != "(" && f[i-1].Text != "," {
				return fmt.Errorf("a value is missing before %s", text)
			}
			open, afterValue = open[:len(open)-1], true
		case text == ";" && !slices.Contains(open, "{"), text == "," && len(open) == 0:
			return errors.New("separate a function's arguments with commas, and write decimals with a point")
		default:
			var err error
			if afterValue, err = f.checkOperator(i, afterValue); err != nil {
				return err
			}
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("a %s is not closed", open[len(open)-1])
	} else if !afterValue {
		return errors.New("a value is missing at its end")
	}
	return nil
}

// checkOperator reports whether a value is complete after the symbol at i.
func (f Formula) checkOperator(i int, afterValue bool) (bool, error) {
	text := f[i].Text
	switch {
	case strings.Contains("%!?", text) && afterValue && (text == "%" || f[i-1].Text[0] == '#'):
		return true, nil
	case strings.Contains("+-,;", text), afterValue && strings.Contains("*/^&=<>: ", text):
		return false, nil
	case i > 0 && slices.Contains([]string{"<=", ">=", "<>"}, f[i-1].Text+text):
		return false, nil
	}
	return false, fmt.Errorf("%q is out of place", text)
}
