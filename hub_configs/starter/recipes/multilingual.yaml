encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
multilingual: true
# Release 0.2's multilingual starter, which has every head but those for quotes. Its own recipe is in that commit.
start_from: 8d2e5ca:hf_absa/inference/starter_model/packed_multilingual
# The lexicon and the parser are English, and what leans on them would not carry over.
processor: {whole_text_words: 56, context_words: 56, lexicon: none, parser: none}
# A third less work, 7 MB less to ship, and the layers that align the languages stay as they are.
frozen_layers: 4
config:
  heads: [extraction, syntax, spans, opinions, topics, quotes, intents, themes]
  open_topics: true
  dropout: 0.1
  weight_penalty: 0.0
  opinion_weight: 0.0
  contrastive_weight: 0.1
  # At a weight of 1, the topics' gradient is five times any other's, and the taggers learn slowly.
  topics_weight: 0.35
  phrases_weight: 1.5
  extraction_weight: 5.0
  syntax_weight: 0.3
  quote_spans_weight: 3.0
  themes_weight: 2.0
  intents_weight: 0.7
distilled_reviews: 10000
stages:
  - mixture:
      rounds:
        {real: 1, real_batches: 1.3, written: 1.3, reviews: 0.2, amazon: 0.1, rest14: 0.6, lap14: 0.7, mams: 0.5, foreign_written: 4,
         foreign_reviews: 1, translated_restaurants: 0.4, translated_laptops: 0.1, translated_hotels: 0.07, russian: 0.5}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      after_things: 0.2
      also_overall: 0.4
      short_answers: 2000
      swapped: 0
      reversed: 400
      joined: 630
    learning_rate: 1.5e-4
    layer_decay: 0.9
    head_learning_rate: 8.0e-4
    batch_tokens: 896
    weight_averaging: 0.15
  # The large starter's results on further real reviews, and the labelled reviews that the stage above has not seen.
  - mixture:
      rounds:
        {distilled: 1, real_more: 0.8, real_long: 0.25, written_more: 0.8, written_further: 0.9, with_rivals: 0.5, reviews: 0.3, amazon: 0.15,
         dmaste: 0.2, rest14: 0.8, lap14: 1.5, rest16: 1, mams: 0.6, laptops: 0.15, foreign_written: 3, foreign_reviews: 1,
         translated_restaurants: 0.45, translated_laptops: 0.12, translated_hotels: 0.07, russian: 0.6}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      own_words_as_topics: 0.2
      after_things: 0.25
      also_overall: 0.5
      short_answers: 800
      swapped: 0
      reversed: 600
      joined: 900
    learning_rate: 1.5e-4
    layer_decay: 0.9
    head_learning_rate: 5.0e-4
    batch_tokens: 896
    weight_averaging: 0.15
    # On validation, this stage alone is better at the courses' topics, and worse at finding aspects.
    averaged_with_start: true
packed:
  quote_word_threshold: 0.3
  quote_threshold: 0.58
  topic_calibration: [0.5, -0.2]
  topic_offsets: {overall: 0.8, general: 0.8}
  named_topic_offset: 0.7
  topic_threshold: 0.28
  extraction_threshold: 0.5
  continuation_threshold: 0.2
  pair_threshold: 0.4
