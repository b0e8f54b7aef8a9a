"""Reading a response as a person would."""

from bs4 import BeautifulSoup


def elements_of(response, selector):
    assert response.status_code == 200
    return BeautifulSoup(response.content, "html.parser").select(selector)


def texts_of(response, selector):
    return [" ".join(element.get_text().split()) for element in elements_of(response, selector)]
