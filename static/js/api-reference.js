SwaggerUIBundle({ url: new URL("openapi.json", document.baseURI).href, dom_id: "#reference", validatorUrl: null });
