"""A shop owner's own sheet, typed in each language that is understood."""

import pytest

SHEETS = {
    "Jo Sample": (
        "No.;Date;Name;Item;Qty;Total (£);Paid?;Posted?",
        "1;Mon 14 Dec 2026;Jo Sample;Mug;2;1,240;Yes;Yes",
        "2;15/12/26;Ben;Mug;1;9;y;no",
    ),
    "Jürgen Muster": (
        "Nr.;Datum;Name;Vorname;Artikel;Stück;Betrag;Bezahlt am;verschickt",
        "1;Mo, 14.12.2026;Muster;Jürgen;Tasse;2;1.240,- €;14.12.2026;ja",
        "2;Di 15.12.26;Muster;Eva;Tasse;1;9,50;15.12.2026;",
    ),
    "Hélène Exemple": (
        "N°;Date;Nom;Prénom;Produit;Qté;Montant;Payé;Envoyé",
        "1;lundi 14 décembre 2026;Exemple;Hélène;Savon;2;1 240,00 €;oui;oui",
        "2;15/12/2026 à 14h30;Exemple;Luc;Savon;1;9 €;oui;non",
    ),
    "María Ejemplo": (
        "Nº pedido;Fecha;Nombre;Producto;Cant.;Total;Pagado;Enviado;Entregado",
        "1;lunes, 14 de diciembre de 2026;María Ejemplo;Taza;2;1.240,00;S;S;N",
        "2;mar 15/12/2026;Iñaki;Taza;1;9;Sí;No;No",
    ),
    "Niccolò Esempio": (
        "N. ordine;Data;Cliente;Prodotto;Q.tà;Totale;Stato",
        "1;lun 14 dic 2026;Niccolò Esempio;Tazza;2;€ 1.240,00;Evaso",
        "2;mar 15 dic 2026;Ugo;Tazza;1;€ 9;Da evadere",
    ),
    "João Exemplo": (
        "Pedido;Data;Nome;Produto;Qtd;Valor;Pago;Enviado",
        "1;segunda-feira, 14 de dezembro de 2026;João Exemplo;Bolo;2;R$ 1.240,00;Sim;Sim",
        "2;15/12/2026;Inês;Bolo;1;R$ 9;Sim;Não",
    ),
    "Daniël Voorbeeld": (
        "Ordernr;Datum;Klant;Product;Aantal;Bedrag;Betaald;Verstuurd",
        "1;ma 14-12-2026;Daniël Voorbeeld;Mok;2;€ 1.240,00;ja;ja",
        "2;15-12-2026;Anouk;Mok;1;€ 9,-;ja;nee",
    ),
    "見本 花子": (
        "No.;注文日;お名前;商品名;数量;金額;入金;発送",
        "1;2026/12/14;見本 花子;マグ;2;1,240;済;〇",
        "2;2026年12月15日;見本 一郎;マグ;1;900;済;未",
    ),
}


@pytest.mark.parametrize("name", SHEETS)
def test_every_column_is_read(desk, name):
    first, second = map(desk.drop("\n".join(SHEETS[name]) + "\n").order, "12")
    assert (first.status, first.ordered_on, first.customer) == ("shipped", "2026-12-14", name)
    assert (first.units, first.total) == (2, "1240.00")
    assert (second.status, second.ordered_on) == ("processing", "2026-12-15")
    assert desk.summary().files[0].unread_columns is None


@pytest.mark.parametrize("cell", ["1er mars 2026", "Mar 1 2026", "Mar-01-26", "dim. 1 mars 2026"])
def test_march_is_no_weekday(desk, cell):
    assert desk.column("date", cell)[0].ordered_on == "2026-03-01"
