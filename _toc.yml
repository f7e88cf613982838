format: jb-book
root: book/index
parts:
  - caption: Chapters
    numbered: 2
    chapters:
      - file: book/01-conditional-distributions
      - file: book/02-the-model
      - file: book/03-least-squares
      - file: book/04-properties
      - file: book/05-inference
      - file: book/06-anova
      - file: book/07-prediction
      - file: book/08-diagnostics
      - file: book/09-cautions
      - file: book/10-likelihood
      - file: book/11-case-study
  - caption: Appendices
    chapters:
      - file: book/refresher
      - file: book/notation
      - file: book/formula-index
      - file: book/api
      - file: book/other-tools
