encoder: sentence-transformers/all-MiniLM-L6-v2
# Release 0.2's starter, which has every head but those for quotes. Its own recipe is in that commit.
start_from: 8d2e5ca:hf_absa/inference/starter_model/packed
processor: {whole_text_words: 56, context_words: 56}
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
distilled_reviews: 20000
stages:
  # The new heads, from the labelled reviews.
  - mixture:
      rounds:
        {real: 2, real_batches: 2.5, written: 2.5, reviews: 0.4, amazon: 0.2, rest14: 1, lap14: 1.5, rest16: 0.5, mams: 0.7,
         sentences: 0.1, laptops: 0.15}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      after_things: 0.2
      also_overall: 0.4
      short_answers: 2500
      swapped: 0
      reversed: 600
      joined: 900
    learning_rate: 2.0e-4
    layer_decay: 0.85
    head_learning_rate: 1.0e-3
    batch_tokens: 1024
    weight_averaging: 0.15
  # The large starter's results on further real reviews.
  - mixture:
      rounds:
        {distilled: 1, real: 0.4, real_batches: 0.6, written: 1, with_rivals: 2, reviews: 0.5, amazon: 0.2, sentences: 0.1, rest14: 0.8,
         lap14: 1.5, rest16: 1, mams: 0.7, laptops: 0.2}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      after_things: 0.25
      also_overall: 0.5
      short_answers: 1500
      swapped: 0
      reversed: 600
      joined: 900
    learning_rate: 2.0e-4
    layer_decay: 0.85
    head_learning_rate: 6.0e-4
    batch_tokens: 1024
    weight_averaging: 0.15
  # Twice the labelled reviews, and the older sources again.
  - mixture:
      rounds:
        {real_more: 2, real_long: 1, written_more: 2.5, written_further: 3, real: 0.8, real_batches: 1, written: 1.2, with_rivals: 1,
         reviews: 1.1, dmaste: 0.6, amazon: 0.6, sentences: 0.3, rest14: 2, lap14: 2, rest16: 2, mams: 1.5, restaurants: 0.4, laptops: 0.6,
         hotels: 0.25, groceries: 0.1}
      in_passages: 0.3
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      own_words_as_topics: 0.2
      after_things: 0.25
      also_overall: 0.5
      short_answers: 2000
      swapped: 600
      reversed: 2000
      joined: 2700
    learning_rate: 2.5e-4
    layer_decay: 0.87
    head_learning_rate: 6.0e-4
    batch_tokens: 1280
    weight_averaging: 0.15
  # Shorter, with dropout and adversarial training, since the label head fits its training texts too well.
  - mixture:
      rounds:
        {real_more: 0.45, real_long: 0.3, written_more: 0.6, written_further: 0.7, real: 0.3, real_batches: 0.3, written: 0.4, with_rivals: 0.4,
         reviews: 0.25, dmaste: 0.2, amazon: 0.25, sentences: 0.1, rest14: 1.2, lap14: 1.2, rest16: 1.5, mams: 1.1, restaurants: 0.1, laptops: 0.2,
         hotels: 0.08}
      in_passages: 0.25
      under_questions: 0.1
      without_punctuation: 0.04
      terms_as_topics: 0.25
      own_words_as_topics: 0.2
      after_things: 0.25
      also_overall: 0.5
      short_answers: 600
      swapped: 300
      reversed: 1200
      joined: 1800
    learning_rate: 1.5e-4
    layer_decay: 0.87
    head_learning_rate: 4.0e-4
    batch_tokens: 1024
    encoder_dropout: 0.1
    adversarial_radius: 0.2
    weight_averaging: 0.25
    # On validation, this stage alone is better at given aspects and worse at topics.
    averaged_with_start: true
packed:
  quote_word_threshold: 0.3
  quote_threshold: 0.6
  topic_calibration: [0.5, -0.2]
  topic_offsets: {overall: 1.0, general: 1.0}
  named_topic_offset: 0.7
  topic_threshold: 0.28
  extraction_threshold: 0.45
  pair_threshold: 0.4
