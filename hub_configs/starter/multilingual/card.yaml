# What this card says in place of the English starter's, and after its credit and terms.
language: [en, ar, cs, da, de, el, es, fi, fr, he, hi, hu, id, it, ja, ko, nl, pl, pt, ro, ru, sv, th, tr, uk, vi, zh]
data_credit: >-
  Also M-ABSA's translations of restaurant, laptop, hotel and food reviews into ten languages, less those of any held-out English
  restaurant sentence; SemEval-2016's Russian restaurants; and reviews written and labelled by a language model in thirteen
  languages. Never trained on: SemEval-2016's Spanish and Dutch restaurants.
data_terms: M-ABSA states no terms and asks for citation.
limits:
  - The validation sets served to choose its settings, so expect less on a new subject.
  - >-
    Only the figures for English, and for Spanish and Dutch on Rest16, rest on reviews as speakers wrote them. All others rest on
    translated text. Those for ice rinks are from 45 model-labelled reviews, and are rough.
  - It takes any topic's name, in any of its languages, and those listed are only its defaults.
  - Its training data holds sentences of the validation splits of ASTE, ASQP, ACOS restaurants and MAMS by topic.
