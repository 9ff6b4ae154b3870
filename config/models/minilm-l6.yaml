format: 1
name: minilm-l6
repo: Xenova/all-MiniLM-L6-v2
revision: "751bff37182d3f1213fa05d7196b954e230abad9"
files: [onnx/model.onnx, tokenizer.json]
licence: Apache-2.0
engine: sentences
inner_layer: /encoder/layer.3/output/LayerNorm/Add_1_output_0
