base: paper-rest14
fusion_form: co-attention
