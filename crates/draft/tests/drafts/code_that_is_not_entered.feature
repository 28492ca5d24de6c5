Feature: Card
  Background:
    Given the PIN is 1234
  Scenario: Small
    Given the session is open
    When the customer requests 20
    Then the request should be accepted
  Scenario: Too large
    Given the session is open
    When the customer requests 900
    Then the request should be refused
